import { randomBytes } from 'node:crypto';
import { WeirError } from '../errors.ts';
import { withSecrets } from '../pipelines/written-secrets.ts';

const STAND_IN = /\*\*\*[0-9a-f]{8}/;

/** Gives the browser a stand-in for each secret in a pipeline or trigger, and puts the secret back on saving. */
export class HiddenValues {
  private readonly standIns = new Map<string, string>();

  hide(json: string): string {
    return withSecrets(json, (secret) =>
      this.standIns.getOrInsertComputed(secret, () => `***${randomBytes(4).toString('hex')}`),
    );
  }

  restore(json: string): string {
    let restored = json;
    for (const [secret, mark] of this.standIns)
      restored = restored.replaceAll(JSON.stringify(mark), () => JSON.stringify(secret));
    const shown = this.hide(restored);
    const count = (text: string): number => text.split(STAND_IN).length;
    const isMoved = [...this.standIns.values()].some(
      (mark) => shown.split(mark).length < json.split(mark).length,
    );
    if (isMoved || count(restored) > 1)
      throw new WeirError('usage', 'a hidden value was changed in part, or moved to where it would show', {
        hint: 'type the whole value anew, or undo that edit',
      });
    return restored;
  }
}
