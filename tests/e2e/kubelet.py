"""Writes the Pod statuses that a kubelet would, and runs no container."""

import threading
import time

CRASH = {"terminated": {"exitCode": 3, "reason": "Error", "message": "no such table: orders"}}


def waiting(reason, message=""):
    return {"state": {"waiting": {"reason": reason, "message": message}}}


def container_and_phase(image, runs_to_an_end):
    if "missing" in image:
        return waiting("ErrImagePull", f'failed to pull "{image}": not found'), "Pending"
    if "unconfigured" in image:
        return waiting("CreateContainerConfigError", "couldn't find key url in Secret shop/db"), "Pending"
    if "endless" in image:
        return {"state": {"running": {}}, "ready": runs_to_an_end}, "Running"
    if "crash" in image and runs_to_an_end:
        return {"state": CRASH}, "Failed"
    if "crash" in image:
        return {**waiting("CrashLoopBackOff"), "lastState": CRASH, "restartCount": 5}, "Running"
    if runs_to_an_end:
        return {"state": {"terminated": {"exitCode": 0, "reason": "Completed"}}}, "Succeeded"
    return {"state": {"running": {}}, "ready": True}, "Running"


class Kubelet:
    """For the Pods of one workspace. The image's name decides, unless `is_healed` makes every Pod run."""

    def __init__(self, work):
        self.work, self.is_healed = work, False
        self.images = []  # Of each Pod, in the order in which they were seen.
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._thread.join()

    def _serve(self):
        written = {}
        while not self._stopped.wait(0.1):
            for pod in self.work.get("pods")["items"]:
                if pod["metadata"]["uid"] not in written:
                    self.images.append(pod["spec"]["containers"][0]["image"])
                if written.get(pod["metadata"]["uid"]) != self.is_healed:
                    written[pod["metadata"]["uid"]] = self.is_healed
                    self._write_status(pod)

    def _write_status(self, pod):
        name, image = (pod["spec"]["containers"][0][key] for key in ("name", "image"))
        container, phase = container_and_phase(
            "" if self.is_healed else image, pod["spec"]["restartPolicy"] != "Always"
        )
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        status = {
            "phase": phase,
            "conditions": [
                {"type": "Ready", "status": str(container.get("ready", False)), "lastTransitionTime": now}
            ],
            "containerStatuses": [
                {"name": name, "image": image, "imageID": "", "ready": False, "restartCount": 0, **container}
            ],
        }
        path = self.work.path("pods", f"{pod['metadata']['name']}/status")
        self.work.plane.request("PATCH", path, {"status": status}, "application/merge-patch+json")
