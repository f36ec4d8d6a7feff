import { useState } from "react";
import { Picture } from "../../components/Picture";
import { useI18n } from "../../i18n";

export function Gallery({ urls, title }: { urls: string[]; title: string }) {
  const { t } = useI18n();
  const [shown, setShown] = useState(0);
  return (
    <div className="stack gallery">
      <Picture url={urls[shown]} title={title} />
      {urls.length > 1 && (
        <div className="row">
          {urls.map((url, index) => (
            <button
              key={index}
              aria-label={t.picture(index + 1)}
              aria-pressed={index === shown}
              onClick={() => setShown(index)}
            >
              <Picture url={url} title={title} />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
