/** Where one WARC record lies. `file` is a name within the archive, and `length` counts the bytes as stored. */
export interface RecordPlace {
  file: string;
  offset: number;
  length: number;
}

/** The name of a dead node's last file, once a survivor has copied its committed part. Places keep the old name. */
export function sealedName(file: string): string {
  return file.replace(/-\d+\.warc(\.gz)?$/, '.sealed$&');
}
