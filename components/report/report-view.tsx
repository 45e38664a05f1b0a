'use client';

import { useRef, type ReactNode } from 'react';
import type { RemovedPointers } from '#components/diff/diff-table.tsx';
import { SyncPlanPanel } from '#components/plan/sync-plan-panel.tsx';
import type { VerifyPlan } from '#components/plan/use-plan-verification.ts';
import { VerdictCountBadges } from '#components/ui/badges/verdict-badge.tsx';
import { DeferredMount } from '#components/ui/deferred-mount.tsx';
import { getResourceKey } from '#lib/kubernetes/resource.ts';
import { getSourceCapabilities } from '#lib/model/source-profiles.ts';
import type { ReportSummary, ResourceDetail } from '#lib/report/diff-view/resource-detail.ts';
import type { CheckoutFixSource } from './checkout-fix.tsx';
import { FindingList } from './finding-list.tsx';
import { ReportNotices } from './report-notices.tsx';
import { ResourceDiff } from './resource-diff.tsx';
import { ResourceList } from './resource-list.tsx';
import type { ViewState } from './view-state.ts';

// Keeps an element that is focused or scrolled into view above the bottom panel.
const PANEL_SCROLL_MARGIN = '[&_:is(button,summary,.diff-row)]:scroll-mb-[46vh]';

export interface ReportViewProps {
  summary: ReportSummary;
  /** The detail of `view.resource`. While another resource loads, pass the previous detail. */
  detail: ResourceDetail | null;
  view: ViewState;
  onViewChange: (change: Partial<ViewState>) => void;
  /** Expands the folds at `starts`. If undefined, folds cannot be expanded. */
  onUnfold?: (starts: number[]) => void;
  /** Findings to highlight in addition to `view.fields`. Clicking one selects it. */
  highlightedIds?: string[];
  /** Verifies the sync plan with a dry run. */
  verifyPlan?: VerifyPlan;
  /** The heading of the sync plan, if it is not a plan of the current state. */
  planTitle?: string;
  checkoutFixSource?: CheckoutFixSource;
  /** Buttons beside the headline. */
  actions?: ReactNode;
  /** The bottom panel, with the rule for the selected fields. */
  panel?: ReactNode;
  /** The values that the simulated rules remove. Their lines are struck through. */
  removed?: RemovedPointers;
}

/** Renders a report: its sync plan, resources, diff and findings. Uses no `AppApi`, so it works with any source. */
export function ReportView({
  summary,
  detail,
  view,
  onViewChange,
  onUnfold,
  highlightedIds = [],
  verifyPlan,
  planTitle = 'If you sync now',
  checkoutFixSource,
  actions,
  panel,
  removed,
}: ReportViewProps) {
  const resource = summary.resources.find(({ ref }) => getResourceKey(ref) === detail?.key);
  // The list is omitted if it would contain only the open resource.
  const hasResourceList = summary.resources.some((other) => other !== resource);
  const toggleFinding = (id: string) =>
    onViewChange({
      resource: detail?.key,
      fields: view.fields.includes(id) ? view.fields.filter((other) => other !== id) : [...view.fields, id],
    });
  // A snapshot has no manifests, so it supports neither unfolding nor rule generation.
  const canGenerateRules = onUnfold !== undefined && getSourceCapabilities(summary.origin).supportsIgnoreRules;
  const { plans, revisions } = summary;
  const plan = (view.prune && plans?.withPrune) || plans?.withoutPrune;
  const openResource = (key: string) => onViewChange({ resource: key });
  const resourcesRef = useRef<HTMLDivElement>(null);
  const revealResource = (key: string) => {
    openResource(key);
    resourcesRef.current?.scrollIntoView({ block: 'nearest' });
  };
  const otherResourceKeys = new Set(
    summary.resources.filter((other) => other !== resource).map(({ ref }) => getResourceKey(ref)),
  );
  const selectedIds = [...view.fields, ...highlightedIds];
  const findings = detail?.findings.filter(({ verdict }) => !view.hideNoise || verdict !== 'noise') ?? [];

  return (
    <div className={`flex min-w-0 flex-col gap-3 ${panel ? 'flex-1' : ''}`}>
      {plans && plan && (
        <SyncPlanPanel
          {...{ revisions, verifyPlan }}
          title={planTitle}
          prunePlan={plans.withPrune}
          staticPlan={plan}
          onPruneChange={(prune) => onViewChange({ prune })}
          resourceLinks={{ keys: otherResourceKeys, onOpen: revealResource }}
        />
      )}
      <div className="flex items-start gap-x-6 gap-y-2 max-md:flex-col">
        <div className="min-w-0 flex-1 py-1 [&>span]:align-[-2px]">
          <p className="mr-3 inline text-base font-medium wrap-anywhere">{summary.headline}</p>
          <VerdictCountBadges counts={summary.counts} />
        </div>
        {actions && <div className="relative flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      <ReportNotices summary={summary} onViewChange={onViewChange} />
      <FindingList label="App-level findings" findings={summary.findings} causes={summary.causes} />
      {(hasResourceList || detail) && (
        <div
          ref={resourcesRef}
          className={`grid items-start gap-3 ${hasResourceList ? 'lg:grid-cols-[clamp(14rem,19vw,22rem)_minmax(0,1fr)]' : ''}`}
        >
          {hasResourceList && (
            <ResourceList
              resources={summary.resources}
              selectedKey={view.resource ?? detail?.key}
              hideNoise={view.hideNoise}
              onOpen={openResource}
            />
          )}
          {detail && (
            <div className={`min-w-0 space-y-3 ${panel ? PANEL_SCROLL_MARGIN : ''}`}>
              <ResourceDiff
                key={detail.key}
                {...{ resource, detail, plan, view, onViewChange, onUnfold, removed, canGenerateRules, selectedIds }}
                origin={summary.origin}
                onSelect={toggleFinding}
              />
              <DeferredMount>
                <FindingList
                  key={detail.key}
                  label="Findings in this resource"
                  findings={findings}
                  causes={detail.causes}
                  checkoutFixSource={checkoutFixSource}
                  selectedIds={selectedIds}
                  onSelect={canGenerateRules ? toggleFinding : undefined}
                />
              </DeferredMount>
            </div>
          )}
        </div>
      )}
      {panel && <div className="sticky bottom-0 z-20 mt-auto empty:hidden">{panel}</div>}
    </div>
  );
}
