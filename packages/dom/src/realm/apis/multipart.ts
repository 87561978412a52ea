// FormData as a body, and back.
import { multipartBody } from '@lp/web/html/form-encoding';
import { fromBinary, toBinary } from '../bridge.js';
import { File } from './blob.js';
import { type Bytes, decode, encodeUtf8 } from './bytes.js';
import { FormData, uploadEntries } from './form-data.js';

export const encodeMultipart = (data: FormData) =>
  multipartBody(uploadEntries(data), encodeUtf8) as [type: string, body: Bytes];

export function decodeForm(bytes: Bytes, type: string): FormData {
  const data = new FormData();
  const boundary = /^multipart\/form-data.*boundary="?([^";]+)/i.exec(type)?.[1];
  if (!boundary && !/^application\/x-www-form-urlencoded/i.test(type)) throw new TypeError('Failed to fetch');
  if (!boundary) for (const [name, value] of new URLSearchParams(decode(bytes))) data.append(name, value);
  else
    for (const part of `\r\n${toBinary(bytes)}`.split(`\r\n--${boundary}`).slice(1, -1)) {
      const gap = part.indexOf('\r\n\r\n');
      const [head, body] = [decode(fromBinary(part.slice(0, gap))), fromBinary(part.slice(gap + 4))];
      const [name = '', filename, fileType] = [/\bname="([^"]*)"/, /filename="([^"]*)"/, /content-type: *(.*)/i].map(
        (pattern) => pattern.exec(head)?.[1],
      );
      data.append(name, filename === undefined ? decode(body) : new File([body], filename, { type: fileType }));
    }
  return data;
}
