import { useStorefront } from "../context";
import { useI18n } from "../i18n";
import { Icon } from "./Icon";

export function Back({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <button className="link" onClick={onClick}>
      <Icon name="back" />
      {label}
    </button>
  );
}

export function KeepShopping() {
  const storefront = useStorefront();
  return (
    <button className="button" onClick={() => storefront.showList()}>
      {useI18n().t.keepShopping}
    </button>
  );
}
