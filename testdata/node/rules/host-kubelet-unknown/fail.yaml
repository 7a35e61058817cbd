# expect: warning fail/proc/swaps:2 unless its failSwapOn is false
# expect: note fail not checked: the kubelet's settings
