import { readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { VERDICTS } from '#lib/model/verdict.ts';
import { upperFirst } from '#lib/utils/format.ts';
import { CAUSES } from './cause-registry.ts';

const INTRODUCTION = `# Causes

Every finding has one of these causes. [Verdicts](verdicts.md) describes the evidence that selects it.

Each example is a test case. \`target\` is the rendered manifest, \`deployed\` is the manifest of the last sync (by default \`target\`), and \`live\` is the live object (by default \`deployed\`). \`managers\` lists the fields that are not managed by Argo CD.

This page is generated from \`lib/diagnosis/causes\` by \`npx vitest run cause-registry --update\`.`;

function renderCause({ id, title, explanation, detectionSummary, fixSummary, example }) {
  return [
    `### \`${id}\`: ${title}`,
    explanation,
    `\`\`\`yaml\n${example}\n\`\`\``,
    `- **Detection:** ${detectionSummary}\n- **Fix:** ${fixSummary}`,
  ];
}

test('docs/causes.md documents every cause', async () => {
  const sections = VERDICTS.flatMap((verdict) => [
    `## ${upperFirst(verdict)}`,
    ...CAUSES.filter((cause) => cause.verdict === verdict).flatMap(renderCause),
  ]);
  const options = { ...(await resolveConfig(import.meta.filename)), parser: 'markdown' };
  const markdown = await format([INTRODUCTION, ...sections].join('\n\n'), options);
  await expect(markdown).toMatchFileSnapshot('../../docs/causes.md');
});

test('every cause has `testCause` cases in a file with its id', () => {
  const readTestFile = (id) => readFileSync(new URL(`causes/${id}.test.js`, import.meta.url), 'utf8');
  const untestedCauses = CAUSES.filter(({ id }) => !readTestFile(id).includes('testCause('));
  expect(untestedCauses.map(({ id }) => id)).toEqual([]);
});
