import { useI18n } from "../i18n";
import { Icon } from "./Icon";

interface Props {
  label: string;
  value: number;
  onStep: (by: number) => void;
}

export function Stepper({ label, value, onStep }: Props) {
  const { t } = useI18n();
  return (
    <div className="stepper" role="group" aria-label={label}>
      <button
        aria-label={t.fewer}
        aria-disabled={value <= 1}
        onClick={value > 1 ? () => onStep(-1) : undefined}
      >
        <Icon name="minus" />
      </button>
      <output>{value}</output>
      <button aria-label={t.more} onClick={() => onStep(1)}>
        <Icon name="plus" />
      </button>
    </div>
  );
}
