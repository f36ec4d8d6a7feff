import { useSyncExternalStore } from "react";

/** State that lives outside React, since the host may speak before anything is rendered. */
export class Value<T> {
  #current: T;
  readonly #listeners = new Set<() => void>();

  constructor(initial: T) {
    this.#current = initial;
  }

  readonly get = (): T => this.#current;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  set(next: T): void {
    this.#current = next;
    for (const listener of this.#listeners) listener();
  }

  patch(changes: Partial<T>): void {
    this.set({ ...this.#current, ...changes });
  }
}

export function useValue<T>(value: Value<T>): T {
  return useSyncExternalStore(value.subscribe, value.get);
}
