import { useState, type ReactNode } from "react";
import { isWebUrl } from "../../common/urls";
import { useStorefront } from "../context";
import { useI18n } from "../i18n";
import { Icon } from "./Icon";
import { Notice } from "./Notice";

interface Props {
  url: string | null;
  className?: string;
  children: ReactNode;
}

/** Asks the host to open a web address. Anything else gives no link at all. */
export function ExternalLink({ url, className = "link", children }: Props) {
  const { t } = useI18n();
  const { app } = useStorefront();
  const [isRefused, setRefused] = useState(false);
  if (!isWebUrl(url)) return null;
  const open = () => {
    app.openLink({ url }).then(
      ({ isError = false }) => setRefused(isError),
      () => setRefused(true),
    );
  };
  return (
    <>
      <button className={className} onClick={open}>
        {children}
        <Icon name="external" />
      </button>
      {isRefused && (
        <Notice>
          {t.linkRefused} {url}
        </Notice>
      )}
    </>
  );
}
