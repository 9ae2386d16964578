import { serveStep } from '../../corpus/work/worker.ts';
import { factsStep } from './page-facts.ts';

export default await serveStep(factsStep);
