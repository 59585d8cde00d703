// Memory is the JavaScript heap, plus array buffers, plus every live wasm memory, after collection.

import { setImmediate as nextTurn } from "node:timers/promises";

const memories: WeakRef<WebAssembly.Memory>[] = [];

/** Notes the memory of each wasm instance made from now on. */
export function watchWasmMemory(): void {
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(target, parameters) {
      const instance: WebAssembly.Instance = Reflect.construct(target, parameters);
      if (instance.exports.memory)
        memories.push(new WeakRef(instance.exports.memory as WebAssembly.Memory));
      return instance;
    },
  });
}

async function collect(): Promise<void> {
  // A WeakRef holds its target until the turn ends, and buffers are freed a collection late.
  for (let round = 0; round < 3; round++) {
    await nextTurn();
    globalThis.gc?.();
  }
}

export async function wasmBytes(): Promise<number> {
  await collect();
  return memories.reduce((sum, memory) => sum + (memory.deref()?.buffer.byteLength ?? 0), 0);
}

export async function allBytes(): Promise<number> {
  const wasm = await wasmBytes();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers + wasm;
}
