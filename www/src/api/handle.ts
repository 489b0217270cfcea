// Owns an object in numbers.wasm, such as a run, until it is freed or a trap makes it unusable.

import { numbersModule } from "./init.ts";

type Bindings = typeof import("../../generated/numbers.js");

export interface Handle<T> {
  /** Runs `task` on the object. `caller` names the public method in an error. */
  use<R>(caller: string, task: (object: T) => R): R;
  free(): void;
}

/** `creator` names the public function that creates the object. */
export function createHandle<T extends { free(): void }>(
  creator: string,
  create: (bindings: Bindings) => T,
): Handle<T> {
  const instance = numbersModule.getInstance(creator);
  let object: T | undefined = numbersModule.run(creator, create, instance);
  return {
    use(caller, task) {
      const current = object;
      if (!current) throw new Error(`this run has been freed: call \`${creator}\` again for a new one`);
      try {
        return numbersModule.run(caller, () => task(current), instance);
      } catch (error) {
        // After a trap the object is still borrowed, so every later call on it would fail, `free` included.
        if (error instanceof WebAssembly.RuntimeError || (error as Error).cause instanceof WebAssembly.RuntimeError) {
          (current as unknown as { __destroy_into_raw(): void }).__destroy_into_raw();
          object = undefined;
        }
        throw error;
      }
    },
    free() {
      object?.free();
      object = undefined;
    },
  };
}
