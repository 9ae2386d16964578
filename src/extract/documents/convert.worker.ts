import { asBuffer } from '../../scan/media-type.ts';
import { type Conversion, type ConversionTask, unread } from './conversion.ts';

// PDF.js reads ahead, and leaves such promises behind when a file is damaged. The call that needs their result fails too.
process.on('unhandledRejection', () => {});

export default async function convert({ format, body, metaOnly }: ConversionTask): Promise<Conversion> {
  const read = format === 'pdf' ? (await import('./pdf/index.ts')).convertPdf : (await import('./docx.ts')).convertDocx;
  try {
    return await read(asBuffer(body), metaOnly);
  } catch {
    return unread('damaged');
  }
}
