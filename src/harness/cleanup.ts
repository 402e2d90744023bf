const pending: (() => void)[] = [];

function flush(): void {
  // Newest first, so that a process is killed before its folder goes.
  for (const action of pending.splice(0).reverse()) action();
}

/** Runs `action` once: when the returned function is called, or else when this process exits. */
export function atExit(action: () => void): () => void {
  if (!process.listeners('exit').includes(flush)) process.on('exit', flush);
  pending.push(action);
  return () => {
    const index = pending.indexOf(action);
    if (index >= 0) pending.splice(index, 1)[0]?.();
  };
}
