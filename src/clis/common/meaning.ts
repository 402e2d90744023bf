import type { NativeRule } from '../../model/config.ts';

/** What a rule matches, or why it matches nothing. */
export type Meaning = Pick<NativeRule, 'meaning' | 'partial' | 'dead'>;

const meanings = new WeakMap<object, Meaning | (() => Meaning)>();

const lazy = (key: keyof Meaning): PropertyDescriptor => ({
  enumerable: true,
  get(this: object) {
    let known = meanings.get(this);
    if (typeof known === 'function') {
      known = known();
      meanings.set(this, known);
    }
    return known?.[key];
  },
});

const LAZY = { meaning: lazy('meaning'), partial: lazy('partial'), dead: lazy('dead') };

/**
 * Gives a rule its meaning, which is worked out when first read. That is most of the work of reading a rule, and a
 * verdict or a write needs it for few of them. A spread, as in `{ ...rule }`, reads it.
 */
export function withMeaning<R extends object>(rule: R, workOut: () => Meaning): R & Readonly<Meaning> {
  meanings.set(rule, workOut);
  return Object.defineProperties(rule, LAZY) as R & Meaning;
}
