/* Tunes a model through the C API: tune MODEL CHIP */
#include <aoe-c/aoe.h>

#include <stdio.h>

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: tune MODEL CHIP\n", stderr);
    return AOE_BAD_USAGE;
  }
  AoeJob *job = aoeJobCreate();
  aoeJobSetFlag(job, "job_type", "1");
  aoeJobSetFlag(job, "model", argv[1]);
  aoeJobSetFlag(job, "soc_version", argv[2]);
  AoeStatus status = aoeJobRun(job);
  if (status == AOE_SUCCESS) {
    double before = 0, after = 0;
    const char *source = "", *model = "";
    aoeJobGetNumber(job, "/report/total/baseline_us", &before);
    aoeJobGetNumber(job, "/report/total/best_us", &after);
    aoeJobGetText(job, "/report/total/source", &source);
    aoeJobGetText(job, "/model", &model);
    printf("%.1f us -> %.1f us (%s); compile %s\n", before, after, source,
           model);
  } else {
    fputs(aoeJobGetLog(job), stderr);
  }
  aoeJobDestroy(job);
  return (int)status;
}
