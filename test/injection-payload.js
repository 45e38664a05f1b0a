import { loadRecording } from './replay/recordings.ts';

/** Would act in a page, in Markdown or on a terminal if any of them took it for more than text. */
export const INJECTION_PAYLOAD =
  '</script></pre><img src=x onerror=alert(1)> [link](https://example.com) ![i](x) @octocat #1 ```` **bold** \u001b[2J\u202e\n# heading\n```\n<b>';

/** Returns a recording with the payload in a key, a value, a field manager's name and a message. */
export function createInjectionRecording() {
  const recording = loadRecording('awkward-keys-and-text');
  for (const item of recording.managedResources.items) {
    for (const state of ['liveState', 'normalizedLiveState']) {
      const object = JSON.parse(item[state]);
      if (!object) continue;
      object.metadata.annotations = { ...object.metadata.annotations, [INJECTION_PAYLOAD]: INJECTION_PAYLOAD };
      for (const entry of object.metadata.managedFields ?? []) entry.manager += INJECTION_PAYLOAD;
      item[state] = JSON.stringify(object);
    }
  }
  recording.application.status.conditions = [{ type: 'ComparisonError', message: INJECTION_PAYLOAD }];
  return recording;
}
