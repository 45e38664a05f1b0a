import { CommanderError } from 'commander';
import { toReportedError } from '#lib/services/reported-error.ts';
import { normalizeBooleanFlags } from './flags.ts';
import { writeCommandResult } from './output/result.ts';
import { program } from './program.ts';

// A reader such as `head` may close the pipe early.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

async function runProgram(): Promise<void> {
  await program.parseAsync(normalizeBooleanFlags(process.argv));
}

async function reportError(error: unknown): Promise<void> {
  // Removes the value of an unknown flag from the message, because it may be a token.
  if (error instanceof CommanderError)
    error.message = error.message.replace(/^error: |(?<=unknown option '[^=']+)=.*(?=')/gs, '');
  const isHelpExit = error instanceof CommanderError && error.exitCode === 0;
  if (!isHelpExit)
    await writeCommandResult(
      { json: {}, text: '', errors: [toReportedError(error)] },
      { json: process.argv.includes('--json'), showSecrets: process.argv.includes('--show-secrets') },
    );
}

void runProgram().catch(reportError);
