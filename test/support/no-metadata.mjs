/** Keeps the clouds' credential chains from asking the metadata address of the machine that runs the tests. */
export const noMetadataServices = {
  AWS_EC2_METADATA_DISABLED: "true",
  METADATA_SERVER_DETECTION: "none",
  AZURE_TOKEN_CREDENTIALS: "AzureCliCredential",
};
