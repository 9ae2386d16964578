import { serveStep } from '../corpus/work/worker.ts';
import { stepFor } from './jobs.ts';

export default serveStep(stepFor);
