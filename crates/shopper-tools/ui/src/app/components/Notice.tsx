import type { ReactNode } from "react";
import { Icon } from "./Icon";

interface Props {
  tone?: "plain" | "success" | "warning" | "error";
  children: ReactNode;
}

export function Notice({ tone = "plain", children }: Props) {
  return (
    <div
      className={`notice ${tone}`}
      role={tone === "warning" || tone === "error" ? "alert" : "status"}
    >
      <Icon name={tone === "success" ? "check" : "alert"} />
      <div>{children}</div>
    </div>
  );
}

/** One notice of several sentences, or nothing if there are none. */
export function Notices({ tone, sentences }: Pick<Props, "tone"> & { sentences: string[] }) {
  if (sentences.length === 0) return null;
  return (
    <Notice tone={tone}>
      {sentences.map((sentence, index) => (
        <p key={index}>{sentence}</p>
      ))}
    </Notice>
  );
}
