import { serveStep } from '../../corpus/work/worker.ts';
import { comparisonStep } from './comparison.ts';

export default serveStep(comparisonStep);
