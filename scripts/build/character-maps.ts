// Chinese, Japanese and Korean PDFs often name one of Adobe's character maps and do not hold it. unpdf comes without them,
// and they are all that is needed of pdfjs-dist's 40 MB. Their licence is in the folder.
import fs from 'node:fs';

fs.cpSync('node_modules/pdfjs-dist/cmaps', 'dist/cmaps', { recursive: true });
