"""However a kubeconfig is written or saved, objects go where kubectl would send them."""

import json

import pytest
from samples import config_map

ANCHORS = "x: &right {cluster: k, user: u, namespace: RIGHT}\nz: &wrong {cluster: k, namespace: wrong}\n"


def kubeconfig(context="*right", user="{token: 'TOKEN'}", cluster="CLUSTER"):
    return (
        f"{ANCHORS}current-context: c\nclusters:\n- name: k\n  cluster: {cluster}\n"
        f"users:\n- name: u\n  user: {user}\ncontexts:\n- name: c\n  context: {context}\n"
    )


def save(work, text, encoding="utf-8"):
    cluster = json.dumps({"server": work.plane.url, "certificate-authority": str(work.plane.ca_file)})
    text = text.replace("RIGHT", work.namespace).replace("TOKEN", work.plane.admin_token)
    (work.dir / "kubeconfig").write_bytes(text.replace("CLUSTER", cluster).encode(encoding))


READABLE = {
    "own-key-after-merge": kubeconfig("{<<: *wrong, user: u, namespace: RIGHT}"),
    "merge-after-own-key": kubeconfig("{namespace: wrong, <<: *right}"),
    "first-of-a-list": kubeconfig("{<<: [*right, *wrong]}"),
    "last-of-two-merges": kubeconfig("{<<: *wrong, <<: *right}"),
    "merge-in-a-merge": kubeconfig("{<<: {<<: *right}}"),
    "tagged-merge": kubeconfig("{!!merge <<: *right}"),
    "quoted-is-no-merge": kubeconfig("{<<: *right, '<<': *wrong}"),
    "user-and-cluster": kubeconfig(user="{<<: {token: 'TOKEN'}}", cluster="{<<: CLUSTER}"),
    "root-and-entry": kubeconfig("*wrong") + "<<: {contexts: [{<<: {name: c, context: *right}}]}\n",
    "repeated-key": kubeconfig("{<<: *wrong, user: u, namespace: wrong, namespace: RIGHT}"),
    "repeated-as-null": kubeconfig(user="{token: 'TOKEN', as: nobody, as: null}"),
    "joined-files": kubeconfig("*wrong") + kubeconfig(),
    "first-document": "# Comment\n---\n" + kubeconfig() + "---\n" + kubeconfig("*wrong"),
    "broken-second-document": kubeconfig() + "---\n[: {",
    "cr": kubeconfig().replace("\n", "\r"),
    "crlf": kubeconfig().replace("\n", "\r\n"),
}


def assert_both_agree(work):
    work.apply(config_map("by-kfast"))
    work.apply(config_map("by-kubectl"), program=work.plane.kubectl)
    assert work.names("configmaps") == ["by-kfast", "by-kubectl"]


@pytest.mark.parametrize("form", READABLE)
def test_form_means_what_it_means_to_kubectl(work, form):
    save(work, READABLE[form])
    assert_both_agree(work)


def test_missing_current_context_is_an_error_even_with_a_server_given(work):
    save(work, kubeconfig() + "current-context: gone\n")
    for program in (work.binary, work.plane.kubectl):
        done = work.apply(config_map("a"), flags=["--server", work.plane.url], program=program, status=1)
        assert "context" in done.stderr and "gone" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_byte_order_mark_tells_the_encoding(work, encoding):
    save(work, "\ufeff" + kubeconfig().replace("\n", "\r"), encoding)
    assert_both_agree(work)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (kubeconfig("{<<: text}"), "12:13: invalid kubeconfig: `<<` takes a map"),
        (kubeconfig("&own {<<: *own}"), "invalid kubeconfig"),
        (kubeconfig("{<<: *right, namespace: 0755}"), "namespace must be a string; put it in quotes"),
        (kubeconfig(cluster="{<<: CLUSTER, disable-compression: 'true'}"), "must be true or false"),
        (kubeconfig(user="{as: ann, as-groups: [[a]]}"), "each of as-groups must be a string"),
        ("apiVersion: v1\nkind: Pod\n" + kubeconfig(), "kind: Config"),
    ],
    ids=["merge-of-text", "circle", "number", "quoted-flag", "list-in-list", "other-kind"],
)
def test_what_kubectl_refuses_is_refused(work, text, cause):
    save(work, text)
    work.apply(config_map("a"), program=work.plane.kubectl, status=1)
    assert cause in work.apply(config_map("a"), status=1).stderr
