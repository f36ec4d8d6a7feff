import { useState } from "react";
import { Failure } from "../../common/results";

interface Outcome {
  status: "idle" | "busy" | "done" | "failed";
  failure?: Failure;
}

/** Follows what one control set off, so that the outcome can be shown next to it. */
export function useAction() {
  const [outcome, setOutcome] = useState<Outcome>({ status: "idle" });
  return {
    ...outcome,
    reset: () => setOutcome({ status: "idle" }),
    follow: (action: Promise<void>) => {
      setOutcome({ status: "busy" });
      action.then(
        () => setOutcome({ status: "done" }),
        (error: unknown) => setOutcome({ status: "failed", failure: Failure.from(error) }),
      );
    },
  };
}
