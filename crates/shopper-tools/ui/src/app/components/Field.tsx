import { useId, type ComponentProps } from "react";

interface Props extends ComponentProps<"input"> {
  label: string;
  problem?: string;
}

export function Field({ label, problem, ...input }: Props) {
  const id = useId();
  return (
    <div className="field" data-name={input.name}>
      <label htmlFor={id}>{label}</label>
      <input
        {...input}
        id={id}
        aria-invalid={problem !== undefined}
        aria-describedby={problem && `${id}-problem`}
      />
      {problem && <p id={`${id}-problem`}>{problem}</p>}
    </div>
  );
}
