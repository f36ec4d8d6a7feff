import type { ReactNode } from "react";
import type { Failure } from "../../common/results";
import { useI18n } from "../i18n";
import { Notice } from "./Notice";
import { Splash } from "./Splash";

/** In place of a view that could not be loaded. */
export function FailureState({ failure, children }: { failure: Failure; children: ReactNode }) {
  const i18n = useI18n();
  return (
    <Splash icon="alert" title={i18n.t.failed}>
      <p role="alert">{i18n.failure(failure)}</p>
      {children}
    </Splash>
  );
}

/** Beside the control whose action failed, if it did. */
export function FailureNotice({ failure, children }: { failure?: Failure; children?: ReactNode }) {
  const i18n = useI18n();
  if (!failure) return null;
  return (
    <Notice tone="error">
      {i18n.failure(failure)} {children}
    </Notice>
  );
}

export function Retry({ onClick }: { onClick: () => void }) {
  return (
    <button className="button" onClick={onClick}>
      {useI18n().t.retry}
    </button>
  );
}
