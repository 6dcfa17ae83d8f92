import { REPLY_ID } from '../../../schemas/reply';

export function isReplyId(text: string): boolean {
  return new RegExp(`^${REPLY_ID}$`).test(text);
}
