import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  onSend: (data: FormData) => void;
}

/**
 * A sandbox without `allow-forms` fires no submit event. It does click the form's default button on
 * Enter, so the form is read there.
 */
export function SubmitButton({ onSend, ...button }: Props) {
  return (
    <button
      {...button}
      type="submit"
      onClick={(event) => {
        event.preventDefault();
        const { form } = event.currentTarget;
        if (form?.reportValidity()) onSend(new FormData(form));
      }}
    />
  );
}

/** What was typed into a field, if anything. */
export function textOf(data: FormData, name: string): string | undefined {
  const value = data.get(name);
  return (typeof value === "string" && value.trim()) || undefined;
}
