import { execSync } from 'node:child_process';

execSync('tsc -p tsconfig.types.json', { stdio: 'inherit' });
