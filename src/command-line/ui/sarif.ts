import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import { distinct } from '../../basics/collections.ts';
import { CODES, type Finding, statusOf } from '../../model/finding.ts';
import { within } from '../../text/path.ts';
import { safe } from './text.ts';

export interface Annotation {
  id: string;
  /** What all annotations with this id are about. */
  title: string;
  level: 'error' | 'warning' | 'note';
  message: string;
  /** From the top of the repository, or absolute if it is outside. */
  file?: string;
  line?: number;
}

/** In a SARIF message, `[a](b)` is a link and `{0}` a placeholder. */
function asText(message: string): string {
  const text = safe(message);
  const unlinked = text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text;
  return /\{\d+\}/.test(text) ? unlinked.replace(/[{}]/g, '$&$&') : unlinked;
}

const artifactAt = (file: string): object =>
  isAbsolute(file)
    ? { uri: pathToFileURL(file).href }
    : { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };

/** A SARIF 2.1.0 log. GitHub takes no result without a place, so one with no file stands at the top folder. */
export const sarifLog = (annotations: Annotation[]): object => ({
  $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
  version: '2.1.0',
  runs: [
    {
      tool: {
        driver: {
          name: 'git-setup-cli',
          version,
          rules: distinct(annotations, ({ id }) => id).map(({ id, title }) => ({
            id,
            shortDescription: { text: title },
          })),
        },
      },
      results: annotations.map(({ id, level, message, file = '.', line }) => ({
        ruleId: id,
        level,
        message: { text: asText(message) },
        locations: [{ physicalLocation: { artifactLocation: artifactAt(file), region: { startLine: line || 1 } } }],
      })),
    },
  ],
});

/** Doctor's warnings and failures. */
export const findingsLog = (reports: { cli: { name: string }; findings: Finding[] }[], checkout: string): object =>
  sarifLog(
    reports.flatMap(({ cli, findings }) =>
      findings
        .filter((finding) => statusOf(finding) !== 'ok')
        .map((finding) => ({
          id: finding.code,
          title: CODES[finding.code][1],
          level: statusOf(finding) === 'fail' ? 'error' : 'warning',
          message: `${cli.name}: ${finding.name}: ${finding.detail} ${finding.remedy}`.trim(),
          file: finding.file && ((within(checkout, finding.file) ?? finding.file) || '.'),
          line: finding.line,
        })),
    ),
  );
