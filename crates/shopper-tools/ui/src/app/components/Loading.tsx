import { useI18n } from "../i18n";

export function Loading() {
  return (
    <div className="loading" role="status">
      <span className="spinner" />
      {useI18n().t.loading}
    </div>
  );
}
