#!/usr/bin/env node
import { CommanderError } from 'commander';
import { Refusal } from './errors.ts';
import { buildProgram } from './program.ts';
import { print, STDERR } from './ui/output.ts';
import { wrap } from './ui/text.ts';

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const refusal = error instanceof Refusal ? error : new Refusal(String(error), 'This is a bug. Please report it.');
  print([...wrap(refusal.message, 'error: '), ...(refusal.fix ? wrap(refusal.fix, '  fix: ') : [])], STDERR);
  return refusal.exitCode;
}

const finish = (exitCode: number): void => {
  process.exitCode = exitCode;
};

buildProgram(finish)
  .parseAsync()
  .catch((error) => finish(report(error)));
