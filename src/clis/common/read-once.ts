import { oncePer } from '../../basics/collections.ts';
import type { ReadOptions } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';

/** A plan, the faults and doctor's checks all read the same place. Callers must not change the config. */
export function readOnce<C>(
  read: (place: Place, options: ReadOptions) => C,
): (place: Place, options?: ReadOptions) => C {
  const configsAt = oncePer((_: Place) => new Map<string, C>());
  return (place, options = {}) => {
    const key = `${options.trusted} ${options.mode}`;
    const config = configsAt(place).get(key) ?? read(place, options);
    configsAt(place).set(key, config);
    return config;
  };
}
