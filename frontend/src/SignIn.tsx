import { useRef } from "preact/hooks";
import type { Trouble } from "./api/client";
import { signIn, token } from "./api/token";

export function SignIn({ trouble }: { trouble: Trouble }) {
  const field = useRef<HTMLInputElement>(null);
  const submit = (event: Event) => {
    event.preventDefault();
    // People paste the whole link as often as its token.
    signIn((field.current?.value ?? "").replace(/.*#token=|&class=1|[^!-~]/g, ""));
    location.reload();
  };
  const isLocked = trouble.status === 401 && !token.value?.includes(".");
  return (
    <form class="card sign-in" onSubmit={submit}>
      <h1>tdlab</h1>
      {isLocked ? (
        <>
          <p>Students: open the link or the QR code that your lecturer gave you.</p>
          <label>
            The owner's token, which tdlab printed when it started
            <input ref={field} type="password" required autocomplete="current-password" />
          </label>
          <button type="submit" class="primary">
            Sign in
          </button>
        </>
      ) : (
        <p role="alert">{trouble.message}</p>
      )}
    </form>
  );
}
