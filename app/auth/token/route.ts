import { signInRoute } from '@/lib/server/sign-in/sign-in-route';
import { signInWithToken } from '@/lib/server/sign-in/forms';

export const POST = signInRoute(signInWithToken);
