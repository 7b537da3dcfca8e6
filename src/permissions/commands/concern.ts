/** Something about a command that the gate must act on. From the gravest to the mildest: */
export interface Concern {
  level:
    /** Refused in every mode. */
    | "forbidden"
    /** Asked about outside mode `full` (a push there too), and no "always allow" rule covers it. */
    | "risky"
    /** Safe in the sandbox; without it, as `risky`. */
    | "needs-sandbox"
    /** The sandbox would stop it, so it is asked about, or allowed by a rule. */
    | "leaves-sandbox";
  /** Ends the sentence "It …". */
  why: string;
}
