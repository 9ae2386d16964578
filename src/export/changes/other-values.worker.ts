import { serveStep } from '../../corpus/work/worker.ts';
import { otherValuesStep } from './other-values.ts';

export default serveStep(otherValuesStep);
