import type { Finding } from '../../model/finding.ts';

export const notTrusted = (command: string, file: string, folder: string): Finding => ({
  code: 'not-trusted',
  name: folder,
  detail: `${command} skips the settings of a folder that it does not trust, denies included.`,
  remedy: `Start ${command} there and trust the folder, or add ${JSON.stringify(folder)}: "TRUST_FOLDER" to ${file}.`,
  file,
});
