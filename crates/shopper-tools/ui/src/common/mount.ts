import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";

export function mount(node: ReactNode): void {
  const root = document.getElementById("root");
  if (!root) throw new Error("The document has no #root.");
  createRoot(root).render(node);
}
