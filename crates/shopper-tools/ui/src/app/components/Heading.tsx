import type { ReactNode } from "react";
import { takeFocus } from "./focus";

/** A view's title. It takes the focus, so that the keyboard and a screen reader arrive too. */
export function Heading({
  children,
  autoFocus = true,
}: {
  children: ReactNode;
  autoFocus?: boolean;
}) {
  return (
    <h1 tabIndex={-1} ref={autoFocus ? takeFocus : undefined}>
      {children}
    </h1>
  );
}
