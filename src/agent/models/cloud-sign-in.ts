// The clouds' own credential chains. Each is loaded only when its provider is chosen.
import type { BedrockRuntimeClientConfig } from "@aws-sdk/client-bedrock-runtime";
import type { AuthClient } from "google-auth-library";
import { lazy } from "../../base/async";
import { messageOf } from "../../base/errors";
import { splitLines } from "../../base/lines";
import { shorten } from "../../base/words";
import type { Host } from "../../host/host";
import { ModelError } from "./model-error";
import { cloudSetting } from "./settings";

async function signedIn<T>(cloud: string, advice: string, signIn: () => Promise<T>): Promise<T> {
  try {
    return await signIn();
  } catch (cause) {
    const why = shorten(splitLines(messageOf(cause))[0] ?? "", 200).replace(/\.$/, "");
    throw new ModelError(`No sign-in to ${cloud} was found (${why}). ${advice}`, "final", "retry", { cause });
  }
}

/** It lasts for one turn, so a sign-in made after a failure counts at the next try. */
export class CloudSignIn {
  constructor(private readonly host: Host) {}

  private readonly entra = lazy(async () => {
    const { DefaultAzureCredential, getBearerTokenProvider } = await import("@azure/identity");
    return getBearerTokenProvider(new DefaultAzureCredential(), "https://cognitiveservices.azure.com/.default");
  });

  entraToken(): Promise<string> {
    return signedIn("Azure", "Run `az login`, or give an API key.", async () => (await this.entra())());
  }

  readonly google = lazy((): Promise<{ authClient: AuthClient; project: string; location: string }> => {
    const advice = "Run `gcloud auth application-default login`, and set GOOGLE_CLOUD_PROJECT.";
    return signedIn("Google Cloud", advice, async () => {
      const { env, settings } = this.host;
      const { googleProject, googleLocation } = settings.get(cloudSetting);
      const { GoogleAuth } = await import("google-auth-library");
      const auth = new GoogleAuth({
        scopes: "https://www.googleapis.com/auth/cloud-platform",
        projectId: googleProject ?? env.GOOGLE_CLOUD_PROJECT,
        keyFilename: env.GOOGLE_APPLICATION_CREDENTIALS,
      });
      const authClient = await auth.getClient();
      await authClient.getAccessToken();
      return {
        authClient,
        project: await auth.getProjectId(),
        location: googleLocation ?? env.GOOGLE_CLOUD_LOCATION ?? "global",
      };
    });
  });

  private readonly awsChain = lazy(async () => {
    const { env, settings } = this.host;
    const { awsProfile: profile, awsRegion } = settings.get(cloudSetting);
    const [{ BedrockRuntimeClient }, { FetchHttpHandler }] = await Promise.all([
      import("@aws-sdk/client-bedrock-runtime"),
      import("@smithy/fetch-http-handler"),
    ]);
    // Single sign-on and roles are reached through this handler, and so through the proxy.
    const requestHandler = new FetchHttpHandler();
    const { config } = new BedrockRuntimeClient({
      profile,
      region: awsRegion ?? env.AWS_REGION ?? env.AWS_DEFAULT_REGION,
      requestHandler,
    });
    return { credentials: config.credentials, region: await config.region().catch(() => "us-east-1") };
  });

  /** With a Bedrock API key, only the region is looked up. */
  async aws(apiKey: string | undefined): Promise<BedrockRuntimeClientConfig> {
    const { credentials, region } = await this.awsChain();
    if (apiKey) return { region, token: { token: apiKey }, authSchemePreference: ["httpBearerAuth"] };
    const advice = "Run `aws sso login` or `aws configure`, or give a Bedrock API key.";
    return { region, credentials: await signedIn("AWS", advice, credentials), authSchemePreference: ["sigv4"] };
  }
}
