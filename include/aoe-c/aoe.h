/* The C API of aoe-mlir. It only grows from release to release.
 *
 * A job is one run of the `aoe` program, in a child process, so nothing that
 * happens in tuning can harm the caller. Different jobs may be used from
 * different threads at once. */

#ifndef AOE_C_AOE_H
#define AOE_C_AOE_H

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using,performance-enum-size): this is C. */
typedef struct AoeJob AoeJob;

/* The first four are the exit codes of `aoe`. */
typedef enum AoeStatus {
  AOE_SUCCESS = 0,
  AOE_FAILURE = 1,
  AOE_BAD_USAGE = 2,
  AOE_CANN_FAILED = 3,
  AOE_NOT_FOUND = 4
} AoeStatus;
/* NOLINTEND(modernize-use-using,performance-enum-size) */

/* Such as "0.1.0". */
const char *aoeGetVersion(void);

AoeJob *aoeJobCreate(void);

/* `job` may be null. */
void aoeJobDestroy(AoeJob *job);

/* Sets one of `aoe`'s flags, such as "model". Both strings are copied, and a
 * switch takes "true". The flag is checked when the job runs. */
AoeStatus aoeJobSetFlag(AoeJob *job, const char *name, const char *value);

/* Sets a variable, such as "TUNE_BANK_PATH", for this job alone. */
AoeStatus aoeJobSetVariable(AoeJob *job, const char *name, const char *value);

/* Tunes, and returns when that is done. A job may run again. */
AoeStatus aoeJobRun(AoeJob *job);

/* The strings below are the job's, until it runs again or is destroyed. */

/* What the last run printed, errors included. Never null. */
const char *aoeJobGetLog(const AoeJob *job);

/* The JSON of `aoe --result`, or "" unless the last run succeeded. */
const char *aoeJobGetResult(const AoeJob *job);

/* Read a member of that JSON by its JSON Pointer, such as
 * "/report/total/best_us". Without such a number or string, they return
 * AOE_NOT_FOUND and leave the last argument as it is. */
AoeStatus aoeJobGetNumber(const AoeJob *job, const char *pointer,
                          double *number);
AoeStatus aoeJobGetText(const AoeJob *job, const char *pointer,
                        const char **text);

#ifdef __cplusplus
}
#endif

#endif /* AOE_C_AOE_H */
