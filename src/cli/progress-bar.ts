const WIDTH = 30;
const CLEAR_LINE = '\r\u001b[K';

interface ProgressBar {
  /** Undefined where nobody would see the bar. */
  readonly update: ((fraction: number) => void) | undefined;
  clear(): void;
}

export function progressBar(): ProgressBar {
  const { stderr } = process;
  if (!stderr.isTTY) return { update: undefined, clear: () => undefined };
  const started = performance.now();
  return {
    update: (fraction) => {
      const filled = Math.round(Math.min(1, fraction) * WIDTH);
      const seconds = ((performance.now() - started) / 1000).toFixed(1);
      stderr.write(
        `${CLEAR_LINE}${'█'.repeat(filled)}${'░'.repeat(WIDTH - filled)} ${Math.floor(fraction * 100)}%  ${seconds} s`,
      );
    },
    clear: () => void stderr.write(CLEAR_LINE),
  };
}
