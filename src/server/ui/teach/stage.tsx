// The frame that shows a stored page. It has no origin, so the two sides share nothing but messages.
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { FromFrame, Highlight, ShownPage, ToFrame } from '../../lesson-shapes.ts';

interface StageProps {
  page: ShownPage;
  isPlain: boolean;
  highlights: Highlight[];
  onPick(node: number, text: string | undefined): void;
  onEscape(): void;
}

export function Stage({ page, isPlain, highlights, ...given }: StageProps): VNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const handlers = useRef(given);
  handlers.current = given;
  const [isReady, setReady] = useState(false);

  function send(message: ToFrame): void {
    if (isReady) frame.current?.contentWindow?.postMessage(message, '*');
  }
  useLayoutEffect(() => {
    function onMessage({ source, data }: MessageEvent<FromFrame>): void {
      if (source !== frame.current?.contentWindow) return;
      if ('ready' in data) setReady(true);
      else if ('escape' in data) handlers.current.onEscape();
      else handlers.current.onPick(data.node, data.text);
    }
    addEventListener('message', onMessage);
    return () => removeEventListener('message', onMessage);
  }, []);
  useEffect(() => send({ page, isPlain }), [isReady, page, isPlain]);
  useEffect(() => send({ highlights }), [isReady, page, isPlain, JSON.stringify(highlights)]);
  return <iframe ref={frame} title="The stored page" src="ui/frame" sandbox="allow-scripts" />;
}
