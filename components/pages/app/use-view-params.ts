import { useQueryStates } from 'nuqs';
import { useEffect, useRef, useState } from 'react';
import { useUrlFragment } from '#components/ui/use-url-fragment.ts';
import { parseEditorFragment, splitEditorText, VIEW_PARAMS, type ViewParams } from '#lib/api/app-urls.ts';

/** Lets the page paint first. */
const INSTANCE_PARAM_DELAY_MS = 100;

/** Stores the view state in the URL. Each change adds a history entry, except changes from typing. */
export function useViewParams(instanceName: string) {
  const [params, setParams] = useQueryStates(VIEW_PARAMS);
  // With the usual value for the server, hydration does not render the page a second time.
  const fragment = useUrlFragment('');
  // The fragment is written asynchronously, so the text typed since the last navigation takes precedence over it.
  const [typedText, setTypedText] = useState<string | null>(null);
  const latestFragmentRef = useRef('');

  useEffect(() => {
    const discardTypedText = () => setTypedText(null);
    window.addEventListener('popstate', discardTypedText);
    return () => window.removeEventListener('popstate', discardTypedText);
  }, []);

  // A URL copied from the address bar must also identify the Argo CD instance. That renders the page again.
  useEffect(() => {
    if (params.argo) return;
    const timer = setTimeout(() => void setParams({ argo: instanceName }), INSTANCE_PARAM_DELAY_MS);
    return () => clearTimeout(timer);
  }, [params.argo, instanceName, setParams]);

  async function updateParams({ trial: editorText, ...change }: Partial<ViewParams>) {
    const isTyping = 'search' in change || (typeof editorText === 'string' && params.trial !== null);
    const options = { history: isTyping ? 'replace' : 'push' } as const;
    const newParams = { ...change, ...(change.field?.length === 0 && { field: null }) };
    if (editorText === undefined) return void setParams(newParams, options);

    const { trial, fragment: newFragment } = splitEditorText(editorText);
    setTypedText(editorText);
    latestFragmentRef.current = newFragment;
    await setParams({ ...newParams, trial }, options);
    if (location.hash !== latestFragmentRef.current) {
      history.replaceState(null, '', location.pathname + location.search + latestFragmentRef.current);
    }
  }

  const trial = params.trial === '' ? (typedText ?? parseEditorFragment(fragment ?? '')) : params.trial;
  return [{ ...params, trial }, updateParams] as const;
}
