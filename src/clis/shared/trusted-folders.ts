import { dirname } from 'node:path';
import { isObject } from '../../documents/json-value.ts';
import type { Finding } from '../../model/finding.ts';
import type { Place } from '../../model/place.ts';
import { within } from '../../text/path.ts';
import { readSettings } from './settings-file.ts';

/** Reads the `trustedFolders.json` of Gemini CLI or Qwen Code, in which the longest path that holds a folder decides. */
export function isListed(place: Place, file: string, folder: string): boolean {
  const { value } = readSettings(place, file);
  const [decisive] = Object.entries(isObject(value) ? value : {})
    .filter(([path, level]) => {
      const listed = level === 'TRUST_PARENT' ? dirname(path) : path;
      return within(place.disk.realpath(listed) ?? listed, folder) !== undefined;
    })
    .sort(([a], [b]) => b.length - a.length);
  return decisive?.[1] === 'TRUST_FOLDER' || decisive?.[1] === 'TRUST_PARENT';
}

export const notTrusted = (command: string, file: string, folder: string): Finding => ({
  code: 'not-trusted',
  name: folder,
  detail: `${command} skips the settings of a folder that it does not trust, denies included.`,
  remedy: `Start ${command} there and trust the folder, or add ${JSON.stringify(folder)}: "TRUST_FOLDER" to ${file}.`,
  file,
});
