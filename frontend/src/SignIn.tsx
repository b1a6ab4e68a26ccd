import { useRef, useState } from "preact/hooks";
import { call, type Trouble } from "./api/client";
import { signIn, token } from "./api/token";

export function SignIn({ trouble }: { trouble: Trouble }) {
  const field = useRef<HTMLInputElement>(null);
  const [refusal, setRefusal] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    // People paste the whole link as often as its token.
    signIn((field.current?.value ?? "").replace(/.*#token=|&class=1|[^!-~]/g, ""));
    call("GET", "me").then(
      () => location.reload(),
      ({ status, message }: Trouble) =>
        setRefusal(status === 401 ? "That is not the owner's token." : message),
    );
  };
  const [isLocked] = useState(trouble.status === 401 && !token.value?.includes("."));
  return (
    <form class="card sign-in" onSubmit={submit}>
      <h1>tdlab</h1>
      {isLocked ? (
        <>
          <p>Students: open the link or the QR code that your lecturer gave you.</p>
          <label>
            The owner's token: TDLAB_TOKEN, or the link that tdlab printed
            <input ref={field} type="password" required autocomplete="current-password" />
          </label>
          {refusal && (
            <p class="refusal" role="alert">
              {refusal}
            </p>
          )}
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
