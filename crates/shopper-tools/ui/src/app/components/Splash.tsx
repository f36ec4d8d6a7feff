import type { ReactNode } from "react";
import { Heading } from "./Heading";
import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  title: string;
  children?: ReactNode;
}

/** A centred message that heads a view: empty, failed or done. */
export function Splash({ icon, title, children }: Props) {
  return (
    <div className="splash">
      <span className="emblem" data-icon={icon}>
        <Icon name={icon} />
      </span>
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}
