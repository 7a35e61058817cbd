#include <algorithm>

#include "base/text.h"
#include "cli/help.h"
#include "cli/manual.h"

namespace kfast::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped(text);
  replace_all(escaped, "\\", "\\e");
  replace_all(escaped, "-", "\\-");
  replace_all(escaped, "'", "\\(aq");
  replace_all(escaped, "~", "\\(ti");
  return "\\&" + escaped;
}

std::string roff_flag(const Flag& flag) {
  return fmt::format(".TP\n.B \"{}\"\n{}\n", roff(synopsis_of(flag)), roff(flag.help));
}

}  // namespace

std::string man_page(std::span<const Usage> usages) {
  std::string page = fmt::format(
      // No hyphenation: it would break the names of flags.
      ".TH KFAST 1 \"\" \"kfast {}\"\n.nh\n.ad l\n.SH NAME\nkfast \\- {}\n.SH SYNOPSIS\n.B kfast\n.I "
      "command\n[\\fIflags\\fR]\n.br\n"
      ".B kubectl fast\n.I command\n[\\fIflags\\fR]\n.SH COMMANDS\n",
      KFAST_VERSION, kTagline);
  std::string shared;
  for (const Usage& usage : usages) {
    page += fmt::format(".SS \"kfast {} {}\"\n{}.\n.PP\n.EX\n", roff(usage.name), roff(usage.arguments_name),
                        roff(usage.summary));
    for (const std::string_view line : split(usage.examples, '\n')) page += roff(line) + "\n";
    page += ".EE\n";
    std::string cluster_flags;
    for (const Flag& flag : offered_flags(usage))
      (flag.is_for_cluster ? cluster_flags : page) += roff_flag(flag);
    if (cluster_flags.empty()) continue;
    page += ".PP\nIt also takes the cluster flags.\n";
    shared = cluster_flags;
  }
  return page + ".SH CLUSTER FLAGS\n" + shared +
         ".SH EXIT STATUS\n0 on success. apply and delete give 1 for any error. diff gives 1 for a "
         "difference, and\n"
         "validate and node\\-check for an invalid input; these three give 2 if they could not run.\n"
         "plan gives 1 for a change, and 2 for a refusal, an incomplete plan or an effect of "
         "\\-\\-fail\\-on.\n"
         "deploy gives 1 if it failed, and 2 for such an effect.\n"
         "An interrupted run gives 128 plus the signal's number.\n"
         ".SH ENVIRONMENT\nKUBECONFIG, KUBERC, KUBECTL_EXTERNAL_DIFF, HTTPS_PROXY, HTTP_PROXY and NO_PROXY "
         "are read "
         "as kubectl reads them.\n"
         "SSL_CERT_FILE names the authorities to trust where the kubeconfig names none.\n"
         "NO_COLOR turns colour off. Schemas are cached under XDG_CACHE_HOME.\n.SH SEE ALSO\n.BR kubectl "
         "(1)\n";
}

}  // namespace kfast::cli
