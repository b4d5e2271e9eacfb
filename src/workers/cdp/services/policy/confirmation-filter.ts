import type { Protocol } from 'devtools-protocol';
import type { Fault } from '../../../../core/fault.ts';
import type { Submission } from '../../../../core/guards/confirmation.ts';
import { namesPassword } from '../../../../core/guards/credentials.ts';
import { useOf } from '../../../../core/guards/network-policy.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import type { RequestFilter } from '../../targets/request-interceptor.ts';
import type { Tabs } from '../../targets/tabs.ts';
import { postedBytes } from '../network/bodies.ts';
import type { Approvals } from './approvals.ts';
import { submitRequest } from './confirmation-requests.ts';

interface GuardedLane {
  id: LaneId;
  approvals: Approvals;
  context?: { refusalOf(url: string, method: string): Fault | undefined };
}

/** Stops those of a lane's navigations that need the person's yes and do not have it. */
export function confirmationFilter({ id, approvals, context }: GuardedLane, tabs: Tabs): RequestFilter {
  return {
    patterns: [{ resourceType: 'Document' }],
    concerns: ({ resourceType }) => resourceType === 'Document',
    async judge({ request, frameId }, sender) {
      const { url, method } = request;
      // The person is not asked about what the network policy will refuse anyway.
      if (sender?.lane !== id || context?.refusalOf(url, method)) return undefined;
      const tab = tabs.withFrame(frameId);
      // A popup's first request can arrive before the popup is known as a tab.
      const isMain = !tab || tab.targetId === frameId;
      const posts = useOf(method) === 'write' && approvals.needs('submit');
      const submission = posts ? submitRequest(await submissionOf(request)) : undefined;
      const from = tab?.frames.get(frameId)?.url;
      // With the reason `Aborted`, the tab stays on its page and shows no error.
      return approvals.allowsNavigation({ url, from, isMain, submission }) ? undefined : 'Aborted';
    },
  };
}

/** Reads a form back from its request. */
async function submissionOf(request: Protocol.Network.Request): Promise<Submission> {
  const { url, method, headers } = request;
  const body = postedBytes(request);
  // A body that is not a form is shown as it is.
  const entries = await new Response(body, { headers }).formData().then(
    (form) => [...form],
    () => [['body', body.toString()] as const],
  );
  const fields = entries.map(([name, value]) => ({
    name,
    value: typeof value === 'string' ? value : value.name,
    secret: namesPassword(name),
  }));
  return { url, method, fields };
}
